"""A small stand-in for the course's framework, with only what seqsim and the tests' agents use."""


class Agent:
    def __init__(self, seat):
        self.id = seat
