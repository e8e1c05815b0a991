"""Which move is best in this position?"""
