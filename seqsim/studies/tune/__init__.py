"""Which parameters make a strategy strongest?"""
