"""The compiled rules of Sequence Dice."""
