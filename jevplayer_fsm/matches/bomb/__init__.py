"""The seats of Defuser and Expert in GPTNT, a benchmark on Keep Talking and Nobody Explodes."""
