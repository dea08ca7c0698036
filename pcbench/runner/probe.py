"""What the probes measure: the scored weights, on samples spread over the scored split."""

import copy
from dataclasses import replace
from itertools import cycle, islice

import torch

from pcbench.data.transforms import rng_for
from pcbench.runner.compiling import for_inference
from pcbench.runner.job import Job
from pcbench.tasks.task import Lap, prediction_rng


class Subject:
    """A job's first part, ready to predict one sample, or one of a profile's batches, at a time."""

    def __init__(self, job: Job, most: int) -> None:
        self.task, self._compute, self._load = job.task(), job.compute, job.load
        torch.manual_seed(0)
        self.method = for_inference(self.task, job.module(job.weights[0] if job.weights else None))
        split = job.parts(training=False)[0].scored
        chosen = split.spread(min(most, self.task.timed_samples))
        # Copied out of the memory map, so that reading the disk is never timed.
        self.samples = [copy.deepcopy(self.task.loaded(sample)) for sample in chosen]
        if load := job.load:
            self.samples = [
                replace(
                    s, input=self.task.resized(self.method, s.input, load.points, rng_for(s.id))
                )
                for s in self.samples
            ]

    def predict(self, index: int, lap: Lap = lambda stage: None) -> None:
        with torch.inference_mode(), self._compute.autocast():
            if not self._load:
                self.task.predict_samples(self.method, [self.samples[index]], lap)
                return
            batch = list(islice(cycle(self.samples), index, index + self._load.batch))
            rngs = list(map(prediction_rng, batch))
            self.task.predict_together(self.method, [s.input for s in batch], rngs, lap)
