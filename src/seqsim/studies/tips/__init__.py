"""What is each common tip worth?"""
