"""Kinds of clause: which one a question asks for, where a contract has it, and playbooks of such questions."""
