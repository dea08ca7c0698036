"""The PointNet autoencoder of Achlioptas et al. (2018), after optas/latent_3d_points."""

from collections.abc import Sequence

from torch import Tensor

from pcbench.methods.codecs.point_sets import RATES, PointSetCodec
from pcbench.nn import mlp
from pcbench.nn.exact import exact_mlp


class LatentAE(PointSetCodec):
    tag = "latent-ae"

    def __init__(
        self, rates: Sequence[float] = RATES, rate: float | None = None, num_points: int = 2048
    ) -> None:
        super().__init__(rates, rate, num_points, width=128)
        self.encoder = mlp([3, 64, 128, 128, 256, 128])
        self.decoder = exact_mlp(128, 256, 256, 3 * num_points)
        self.decoder.get_parameter("2.weight").detach().mul_(0.05)

    def analyse(self, xyz: Tensor) -> Tensor:
        return self.encoder.pooled(xyz)

    def synthesise(self, codes: Tensor) -> Tensor:
        return self.decoder(codes).unflatten(1, (-1, 3))
