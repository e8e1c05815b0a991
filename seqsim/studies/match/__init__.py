"""Which of two entrants is stronger?"""
