"""Proves selection and simplification rules against the meanings of their opcodes. test/campaigns/prove runs it."""
