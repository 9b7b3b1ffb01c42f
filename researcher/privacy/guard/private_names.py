"""Whether a word of a name that a collection mentions gives something private away."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from researcher.knowledge.mentions.lookup_keys import WORD, key_of_word, name_words
from researcher.language.names import LEGAL_FORM, PROJECT
from researcher.language.words import STOP_WORDS, stems
from researcher.models.encoders import Encoders
from researcher.privacy.guard.lexicon import chances, count_uses, in_vocabulary, is_listed, is_well_known
from researcher.store.collection import Collection
from researcher.store.probes import Keywords
from researcher.store.records import StoredMention

CODES = ("phone", "account", "identifier")
_COMPANY = re.compile(rf".*\w,? (?:& )?{LEGAL_FORM}\.?")
_LABEL = re.compile(rf"{PROJECT}|(?i:{LEGAL_FORM})|[a-z]?\d+|d[aeiou]s?|del|dell[ao]|de[nr]|v[ao]n|l[ae]|al")
_ACRONYM = re.compile(r"[A-Z]{2,5}\d?s?")
_SAMPLED_PASSAGES = 12
_MOST_PLAIN_NAMES = 6


@dataclass(frozen=True, slots=True)
class Names:
    """One collection's names. `capital` says that the word was typed with one, and not to open a sentence."""

    encoders: Encoders
    collection: Collection

    def read_up_on(self, words: Iterable[str]) -> None:
        """Fetch, in one go, the passages that judging these words would."""
        uses = self.collection.cached(_counted_words)
        rankings = self.collection.rankings(_sample_of(word) for word in words if word not in uses)
        self.collection.passages(id for found in rankings.values() for id, _ in found)

    def is_private(self, mention: StoredMention, *, capital: bool) -> bool:
        if mention.kind in CODES:
            return True
        if mention.kind in ("email", "domain"):
            return self.is_strange(mention.key)
        words = name_words(mention.text)
        if mention.key in words:
            return self._is_private_word(mention, words, capital)
        pair = next(words[n : n + 2] for n in range(len(words)) if "".join(words[n : n + 2]) == mention.key)
        return self._is_private_pair(mention, words, pair, capital)

    def is_strange(self, word: str) -> bool:
        """Neither the world nor the collection uses it as a word."""
        if is_listed(word) or in_vocabulary(self.encoders, word):
            return False
        as_word, as_name = self._count_uses(word)
        return 3 * as_word <= as_name

    def _is_private_word(self, mention: StoredMention, words: list[str], capital: bool) -> bool:
        word = mention.key
        if _LABEL.fullmatch(word):
            return False
        if word in STOP_WORDS:
            return capital and mention.kind == "person"
        as_word, as_name = self._count_uses(word)
        # This comes first because a common word is in hundreds of a large collection's names.
        if as_word > as_name and not (capital and _is_introduced(mention)):
            return False
        if self._stands_for_name(mention, words):
            return True
        written = next(each for each in WORD.findall(mention.text) if key_of_word(each) == word)
        if _ACRONYM.fullmatch(written) and mention.kind in ("name", "capitalised") and len(words) == 1:
            return False
        if is_listed(mention.text) or is_well_known(self.encoders, word):
            return False
        if not in_vocabulary(self.encoders, word):
            return self.is_strange(word) and not self._reads_as_word(mention, words, capital)
        # A word that both the documents and the question treat as a name may be a code name.
        used_as_name = capital and len(words) == 1 and mention.kind != "capitalised"
        reads = chances(self.encoders, word)
        return (reads["person"] > 0.6 or (used_as_name and reads["ordinary"] < 0.6)) and not self._count_uses(
            word
        )[0]

    def _reads_as_word(self, mention: StoredMention, words: list[str], capital: bool) -> bool:
        """Whether a rare word is plain after all: "Plywood" in a table, or the trade in "Orvax Joinery"."""
        reads = chances(self.encoders, mention.key)
        if mention.key != words[0] and not capital and self.is_strange(words[0]):
            return max(reads["person"], chances(self.encoders, mention.text)["person"]) < 0.1
        return reads["ordinary"] > (0.8 if mention.kind == "capitalised" else 0.9)

    def _stands_for_name(self, mention: StoredMention, words: list[str]) -> bool:
        """Any word of a person's or a project's name does, and the first of a company's."""
        if mention.kind == "project":
            return True
        if _COMPANY.fullmatch(mention.text):
            return mention.key == words[0] and not is_well_known(self.encoders, words[0], sure=0.9)
        return self._is_person(mention, words)

    def _is_person(self, mention: StoredMention, words: list[str]) -> bool:
        if mention.kind == "person":  # by the words around it, which "Contact: Customer Support" has too
            return chances(self.encoders, mention.text)["ordinary"] < 0.7
        could_be = mention.kind in ("name", "capitalised") and 2 <= len(words) <= 3
        return (
            could_be and not is_listed(mention.text) and chances(self.encoders, mention.text)["person"] > 0.6
        )

    def _is_private_pair(
        self, mention: StoredMention, words: list[str], pair: list[str], capital: bool
    ) -> bool:
        if is_listed(mention.text) or is_listed(mention.key) or STOP_WORDS.intersection(pair):
            return False
        if mention.kind in ("address", "project") or self._is_person(mention, words):
            return True
        if is_well_known(self.encoders, mention.text):
            return False
        if capital and self._is_private_word(replace(mention, key=words[0]), words, capital):
            return True  # the rest of "Orvax Rural Credit" would still point to it
        if pair != words[:2]:
            return False
        if _COMPANY.fullmatch(mention.text):
            # In "ask Orla cleaning rates", the second word is the subject, and the first is caught alone.
            return capital or not self.is_strange(pair[0])
        if mention.kind == "capitalised" or any(map(self.is_strange, pair)):
            return False
        # Two words that the documents use only in this name are that name, in any case.
        telling = capital or not any(self._count_uses(word)[0] for word in pair)
        return chances(self.encoders, mention.text)["invented"] > (0.2 if telling else 0.6)

    def _count_uses(self, word: str) -> tuple[int, int]:
        """How often the collection writes it as an ordinary word, and how often as a name."""
        uses = self.collection.cached(_counted_words)
        if word not in uses:
            [found] = self.collection.rankings([_sample_of(word)]).values()
            stored = self.collection.passages(dict(found)).values()
            uses[word] = count_uses(word, "\n".join(each.passage.text for each in stored))
        return uses[word]


def worth_judging(sharing_a_key: list[StoredMention]) -> list[StoredMention]:
    """A word that hundreds of capitalised phrases share is judged by the most used of them."""
    plain = [each for each in sharing_a_key if not _is_introduced(each)]
    plain.sort(key=lambda each: (each.kind not in (*CODES, "address"), -each.uses))
    return [*filter(_is_introduced, sharing_a_key), *plain[:_MOST_PLAIN_NAMES]]


def _is_introduced(mention: StoredMention) -> bool:
    return mention.kind in ("person", "project") or bool(_COMPANY.fullmatch(mention.text))


def _sample_of(word: str) -> Keywords:
    return Keywords(tuple(stems([word])), _SAMPLED_PASSAGES)


def _counted_words(collection: Collection) -> dict[str, tuple[int, int]]:
    """Filled as words are asked about, and dropped when the collection changes."""
    return {}
