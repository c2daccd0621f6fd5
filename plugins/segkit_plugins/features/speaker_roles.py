"""Describes speakers by how they behave. Their names are never used."""

from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.word_windows import dissimilarity, gaps, standardised, window_means

_REACHES = (60, 200, 600, 1500)
# A turn this short is a reply or a backchannel, and does not take the floor.
_REPLY_WORDS = 3


@attrs.frozen
class SpeakerRoles(segkit.Feature):
    """Whether a chair is speaking, whether someone new takes over, and how turns are taken."""

    needs = frozenset({"speakers"})
    default_likelihood = "ranks"
    reason = "the way that people take turns"

    def values(self, document: segkit.Document) -> Floats:
        speakers = np.repeat(document.speaker_ids, document.word_counts)
        return dissimilarity(
            document, speakers, np.ones(document.speaker_ids.max() + 1), 200
        ).round(9)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        who, counts, offsets = document.speaker_ids, document.word_counts, document.words.offsets
        people, total = int(who.max()) + 1, max(1, document.size.words)
        changed = np.append(True, who[1:] != who[:-1])
        turn_of = np.cumsum(changed) - 1
        holds_floor = np.bincount(turn_of, counts)[turn_of] > _REPLY_WORDS
        # Each word belongs to whoever holds the floor.
        floor = who[np.maximum.accumulate(np.where(holds_floor, np.arange(len(who)), 0))]
        stream, places = np.repeat(floor, counts), np.arange(offsets[-1])
        back, ahead = gaps(stream, places, people, total)
        takes_floor = np.append(True, floor[1:] != floor[:-1])
        run_of, run_edges = np.cumsum(takes_floor) - 1, np.append(offsets[:-1][takes_floor], total)

        words = np.bincount(who, counts, people)
        roles: dict[str, Any] = {
            "turn share": np.bincount(floor[takes_floor], minlength=people).astype(np.float64),
            "word share": words,
            "presence": np.bincount(stream, np.minimum(ahead, 600), people),
            "opened": np.bincount(stream[:150], minlength=people).astype(np.float64),
        }
        columns: dict[str, Floats] = {}
        for name, amounts in roles.items():
            relative = amounts / max(amounts.max(), 1)
            columns[name] = relative[who] - relative[who].mean()
            columns[f"{name} before"] = np.roll(relative[floor], 1) - relative[floor].mean()
        # A chair speaks throughout the meeting, but says little each time.
        chairing = roles["presence"] * roles["turn share"] / (words + 0.05 * total)
        chairing /= max(chairing.max(), 1e-9)
        columns["chair"] = chairing[who] - chairing[who].mean()
        columns |= window_means(document, "chair", chairing[stream], (-30, 0), (0, 30), (30, 150))
        columns["change"] = changed - changed.mean()
        columns["takes floor"] = takes_floor - takes_floor.mean()
        columns["floor ahead"] = standardised(np.log1p(run_edges[run_of + 1] - offsets[:-1]))
        columns["floor behind"] = standardised(
            np.log1p(offsets[:-1] - run_edges[np.roll(run_of, 1)].clip(None, offsets[:-1]))
        )
        arriving, leaving = (np.log(gap.clip(200, 3000) / 200) for gap in (back, ahead))
        for name, values, windows in (
            ("arriving", arriving, ((0, 1), (1, 40), (40, 150), (-60, 0))),
            ("leaving", leaving, ((-150, -30), (-30, 0), (0, 60))),
            ("exchanges", (back > 1).astype(np.float64), ((-150, 0), (0, 150))),
        ):
            columns |= {
                key: standardised(means)
                for key, means in window_means(document, name, values, *windows).items()
            }
        for reach in _REACHES:
            columns[f"unlike {reach}"] = standardised(
                dissimilarity(document, stream, np.ones(people), reach)
            )
        return columns
