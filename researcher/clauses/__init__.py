"""Kinds of clause: which one a question asks for, and where a contract has it."""
