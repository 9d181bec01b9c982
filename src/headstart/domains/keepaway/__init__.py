"""Keepaway: the RoboCup soccer benchmark of Stone, Sutton and Kuhlmann."""
