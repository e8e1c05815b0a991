"""What is the chance that some cards meet some conditions?"""
