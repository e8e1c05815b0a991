"""Does this bot load, play legally and repeat?"""
