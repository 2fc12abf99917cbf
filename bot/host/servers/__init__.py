"""What each server has set: its settings, who may play where, and its boards."""
