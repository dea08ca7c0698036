"""Blocks that several methods share. All are channel-last: features lie along the last axis."""

from pcbench.nn.dense import Dense, classifier, mlp
from pcbench.nn.edge_conv import EdgeConv
from pcbench.nn.set_abstraction import Ball, SetAbstraction

__all__ = ["Ball", "Dense", "EdgeConv", "SetAbstraction", "classifier", "mlp"]
