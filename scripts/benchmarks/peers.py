"""Each piece of numerical work beside its peer, both on one thread."""

import math
from functools import partial

import numpy as np
import reference
import skada
import torch
from threadpoolctl import threadpool_limits

from benchmarks.common import best_seconds, spectra
from benchmarks.fresh import in_fresh_process, seconds_for_modwpt
from faultda.core.pair import DomainPair
from faultda.features import MODWPT, PSFFC, Windows
from faultda.methods import DAFD, DANN, MRMI, TCA, TJM


def embedding(method, Xs, ys, Xt):
    """Without the classifier, which the peers do not fit either."""
    pair = DomainPair.of(Xs, ys, Xt)
    return method._adapt(pair)(pair.X)


def skada_embedding(adapter, Xs, Xt):
    X, domain = np.vstack([Xs, Xt]), np.r_[np.ones(len(Xs), int), np.full(len(Xt), -2)]
    return adapter.fit_transform(X, sample_domain=domain)


def torch_training(method, Xs, ys, Xt):
    """The same layer, loss, batches and steps, with PyTorch's fastest Adam."""
    source, target = (torch.tensor(X, dtype=torch.float32) for X in (Xs, Xt))
    labels, n, functional = torch.tensor(ys), method.batch, torch.nn.functional
    layer, head = torch.nn.Linear(Xs.shape[1], method.hidden), torch.nn.Linear(method.hidden, 11)
    output_bias = torch.zeros(Xs.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([*layer.parameters(), *head.parameters(), output_bias], fused=True)
    is_target, sigma = (torch.arange(2 * n) >= n).float(), layer.weight.square().sum().item()
    for step in range(method.steps):
        rows = torch.randint(len(source), (n,))
        batch = torch.cat([source[rows], target[torch.randint(len(target), (n,))]])
        hidden = layer(batch).relu()
        if isinstance(method, DAFD):
            loss = functional.mse_loss(hidden @ layer.weight + output_bias, batch)
            loss = loss + (hidden[:n].mean(0) - hidden[n:].mean(0)).square().mean()
            loss = loss + method.growth * torch.exp(-layer.weight.square().sum() / sigma)
        else:
            reversal = method.adversary * math.tanh(5 * step / method.steps)
            domain = head(hidden.detach() * (1 + reversal) - reversal * hidden)[:, -1]
            loss = functional.cross_entropy(head(hidden[:n])[:, :-1], labels[rows])
            loss = loss + functional.binary_cross_entropy_with_logits(domain, is_target)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return layer(torch.cat([source, target])).relu()


def contests():
    """For each piece of work: its name, its peer's, and the seconds that each takes."""
    Xs, _, Xt = data = spectra(1400, 600)
    windows = np.random.default_rng(0).normal(size=(720, 2000))
    features, labels = MODWPT().extract(Windows(windows[:240], 12000)), np.arange(240) % 12
    tca = skada.TransferComponentAnalysisAdapter("linear", 50, mu=1)
    tjm = skada.TransferJointMatchingAdapter(50, 1, max_iter=10, kernel="linear", tol=-1e300)
    ours, theirs = partial(best_seconds, repeats=10), best_seconds
    yield (
        "TCA",
        "skada",
        ours(lambda: embedding(TCA(components=50), *data)),
        theirs(lambda: skada_embedding(tca, Xs, Xt)),
    )
    yield (
        "TJM",
        "skada",
        ours(lambda: embedding(TJM(components=50, rounds=10), *data)),
        theirs(lambda: skada_embedding(tjm, Xs, Xt)),
    )
    yield (
        "MRMI",
        "dense solve",
        ours(lambda: embedding(MRMI(), *data)),
        theirs(lambda: reference.mrmi(Xs, Xt, 50)),
    )
    yield (
        "MODWPT features, in a fresh process",
        "time-domain cascade",
        in_fresh_process(seconds_for_modwpt, windows),
        theirs(
            lambda: reference.node_features(reference.modwpt_reconstructions(windows, "dmey", 4))
        ),
    )
    yield (
        "PSFFC",
        "scikit-learn",
        ours(lambda: PSFFC().fit(features, labels, features)),
        theirs(lambda: reference.feature_ari(features, labels)),
    )
    yield (
        "DANN",
        "PyTorch",
        ours(lambda: DANN().fit(*data).transform(np.vstack([Xs, Xt]))),
        theirs(lambda: torch_training(DANN(), *data)),
    )
    yield (
        "DAFD",
        "PyTorch",
        ours(lambda: embedding(DAFD(), *data)),
        theirs(lambda: torch_training(DAFD(), *data)),
    )


def measure():
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for work, peer, own, other in contests():
            yield {
                "Work": work,
                "faultda (s)": f"{own:.3f}",
                "Peer": peer,
                "Peer (s)": f"{other:.3f}",
                "Ratio": f"{other / own:.1f}×",
            }
