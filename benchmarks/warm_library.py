"""A job for a worker, which cannot import the script that started it."""

from derivations import library


def prove_library() -> int:
    return len([lemma.theorem for lemma in library.TAGGED_TOPIC.lemmas])
