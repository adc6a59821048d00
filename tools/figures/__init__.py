"""Writes the tables of docs/performance.md, and draws the README's chart from them."""
