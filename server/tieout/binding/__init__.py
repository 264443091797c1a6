"""Which fact do these words mean?"""
