"""Rules as users write them: their keys, their files, and the names of cards and cells."""
