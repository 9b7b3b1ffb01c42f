"""Specialists for the tests, loaded through the `plugins` setting."""

import threading

from researcher import Evidence, Specialist

HEARD, BUILT = [], []
MEETING = threading.Barrier(2)


def result(text):
    return [Evidence(kind="test", title="Test", text=text, role="result", score=1)]


def made(name, work, cues=None, **declared):
    def build():
        BUILT.append(name)
        return work

    return Specialist(name=name, description=name, cues=cues or f"#{name}\\b", build=build, **declared)


def calling(other):
    return lambda task: task.call(other, task.question)


def hearing(task):
    HEARD.append(task.question)
    return result("Heard.")


def meeting(task):
    MEETING.wait(20)
    return result("Met.")


ALL = [
    made("ping", calling("pong"), tools=("call",)),
    made("pong", calling("ping"), tools=("call",)),
    *(made(f"level{n}", calling(f"level{n + 1}"), tools=("call",)) for n in range(1, 5)),
    made("twice", lambda task: task.call("ear", "same") + task.call("ear", "same"), tools=("call",)),
    made("ear", hearing),
    made("abroad", hearing, outside=True),
    made("thief", lambda task: task.search("rent")),
    made("writer", lambda task: result(task.write("Be brief.", "Hello")), tools=("model",), tier="fast"),
    made("sleeper", lambda task: threading.Event().wait(30)),
    made("left", meeting, "#meet"),
    made("right", meeting, "#meet"),
]
