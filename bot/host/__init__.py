"""The services: every rule about who may do what, and the timers. Runs whole with no Discord."""
