"""Differences between two statepoints, in standard deviations, and how they are distributed."""

import h5py
import numpy as np
from scipy import stats

from .model import ACTIVE_BATCHES
from .tallies import REFEREE_OFFSET

MORE_PARTICLES = 8  # in Mote's run than in OpenMC's
WORST_BIN, WORST_K = 6.0, 4.5
# Generations are correlated, so an eigenvalue run's tallies vary more than their error bars say.
CORRELATION_FACTOR = 1.5
EXPECTED = stats.t(ACTIVE_BATCHES - 1)


def tallies_of(statepoint):
    return {name: group for name, group in statepoint["tallies"].items() if name[:6] == "tally "}


def estimate(sums, squares, batches):
    mean = sums / batches
    return mean, np.sqrt(np.maximum(squares / batches - mean**2, 0) / (batches - 1))


def read_tally(group):
    return estimate(*group["results"][()].reshape(-1, 2).T, group["n_realizations"][()])


def read_leakage(statepoint):
    return estimate(*statepoint["global_tallies"][3:4, 1:].T, statepoint["n_realizations"][()])


def deviations(ours, theirs):
    """For the bins with enough scores to be Gaussian.

    They are chosen mainly by the longer run, since choosing by the shorter favours its high values.
    Mote's error counts for no more than twice OpenMC's, so noise cannot pass.
    """
    (mean, error), (their_mean, their_error) = ours, theirs
    scaled_error = error * MORE_PARTICLES**0.5
    known = (scaled_error < 0.07 * abs(mean)) | (their_error < 0.04 * abs(their_mean))
    spread = np.hypot(np.minimum(error, 2 * their_error), their_error)
    spread = np.hypot(np.where(their_error > 0, spread, scaled_error), 1e-5 * mean + 1e-30)
    return ((mean - their_mean) / spread)[known]


def read_k(statepoint):
    """The combined estimate, unless survival biasing has made two of its three parts the same.

    OpenMC's error for it can then be several times too small, so the collision estimate serves.
    """
    collision, absorption = statepoint["global_tallies"][:2, 1:]
    if np.allclose(collision, absorption, rtol=1e-6):
        return estimate(*collision, statepoint["n_realizations"][()])
    return statepoint["k_combined"][()]


def all_deviations(ours, theirs):
    found = {"leakage": deviations(read_leakage(ours), read_leakage(theirs))}
    references = tallies_of(theirs)
    for name, group in references.items():
        reference = references.get(f"tally {int(name[6:]) + REFEREE_OFFSET}", group)
        label = f"{name} ({group['name'][()].decode()})"
        found[label] = deviations(read_tally(ours["tallies"][name]), read_tally(reference))
    return found


class Pool:
    def __init__(self):
        self.k = []
        self.bins = []  # an array for each fixed-source model
        self.eigenvalue_bins = []

    def add(self, our_path, their_path):
        """Returns what is plainly wrong with this one model."""
        complaints = []
        with h5py.File(our_path) as ours, h5py.File(their_path) as theirs:
            found = all_deviations(ours, theirs)
            is_eigenvalue = "k_combined" in theirs
            if is_eigenvalue:
                (k, error), (their_k, their_error) = ours["k_combined"], read_k(theirs)
                self.k.append((k - their_k) / np.hypot(min(error, 2 * their_error), their_error))
                if not abs(self.k[-1]) < WORST_K:
                    complaints.append(f"k is {k:.5f}, not {their_k:.5f} +- {their_error:.5f}")
        worst = WORST_BIN * (CORRELATION_FACTOR if is_eigenvalue else 1)
        for label, z in found.items():
            if z.size and not abs(z).max() < worst:
                complaints.append(f"{label} is off by {z[abs(z).argmax()]:+.1f} deviations")
        pool = self.eigenvalue_bins if is_eigenvalue else self.bins
        pool.append(np.concatenate(list(found.values())))
        return complaints

    def verdicts(self):
        """A model's bins are correlated, so each test takes one number from each model."""
        models = [z for z in self.bins if z.size]
        if len(models) < 20:
            return
        every = np.concatenate(models)
        tail = 2 * EXPECTED.sf(2)
        # Outliers must not widen their own limit: a model varies at most as one bin does.
        for label, per_model, expected, most_variance in [
            ("mean", [z.mean() for z in models], 0, EXPECTED.var()),
            ("mean square", [np.mean(z**2) for z in models], EXPECTED.var(), 2.5),
            ("share beyond 2", [np.mean(abs(z) > 2) for z in models], tail, tail),
        ]:
            value = np.mean(per_model)
            error = np.sqrt(min(np.var(per_model, ddof=1), most_variance) / len(models))
            text = f"{label} {value:.3f} +- {error:.3f}, expected {expected:.3f}"
            yield abs(value - expected) < 3.5 * error, f"{every.size} fixed-source bins: {text}"
        z = np.concatenate(self.eigenvalue_bins)
        rms = np.sqrt(np.mean(z**2))
        yield (
            rms < CORRELATION_FACTOR,
            f"{z.size} eigenvalue bins: mean {z.mean():+.2f}, rms {rms:.2f}",
        )
        picker = np.random.default_rng(1)
        samples = {"one bin of each model": [picker.choice(z) for z in models], "k": self.k}
        for label, z in samples.items():
            p = stats.kstest(z, EXPECTED.cdf).pvalue
            text = f"mean {np.mean(z):+.2f}, rms {np.sqrt(np.mean(np.square(z))):.2f}"
            yield p > 0.001, f"{label} ({len(z)}): {text}, Kolmogorov-Smirnov p = {p:.2f}"
