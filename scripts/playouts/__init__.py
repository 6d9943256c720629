"""Plays Crafter quickly and with no player, to make the quiz's questions and to study deaths.

`fast_game` follows Crafter's rules on plain numbers, `playthrough` stands in for the player, and
`questions` values each option of a moment by playing it out. docs/quiz-questions.md has the method.
"""
