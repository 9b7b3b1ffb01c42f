"""Score the topic model on what it wasn't tuned on: python -m training.clauses.check_topics"""

from collections import defaultdict
from statistics import mean

from researcher.clauses.topics import NO_KIND, topic_of
from researcher.core.workspace import load_settings
from researcher.resources import Resources
from training.clauses.prepare_topics import examples


def main() -> None:
    encoders, right = Resources(load_settings()).encoders, defaultdict(list)
    for text, wanted in examples(held_out=True):
        topic = topic_of(encoders, text)
        if wanted.kind == NO_KIND:
            right["left to the general reader"].append(topic is None)
            continue
        right["given a kind"].append(topic is not None)
        if topic:
            right["that kind"].append(topic.kind == wanted.kind)
        if topic and topic.kind == wanted.kind:
            right["its form"].append(topic.form == wanted.form)
            if topic.form == wanted.form in ("whether", "which"):
                right["its sense"].append(topic.is_opposite == wanted.is_opposite)
            if topic.value and wanted.value:
                right["its value"].append(topic.value == wanted.value)
    for figure, marks in right.items():
        print(f"{figure}: {mean(marks):.3f} of {len(marks)}")


if __name__ == "__main__":
    main()
