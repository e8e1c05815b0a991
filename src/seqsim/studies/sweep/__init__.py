"""What does changing a rule do?"""
