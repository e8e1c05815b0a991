"""Are the quoted odds true, and does the engine deal by them?"""
