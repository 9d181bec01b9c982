"""What Keepaway adds to a report: an animation of one episode for each of the best arms."""

FILES = {"episode": ("headstart.plotting.animation:save", "frames")}
