"""The daily streak: how many days in a row a member has finished the daily race."""

from storage.model.race import DaysRun


def daily_streak(days: DaysRun, today: int) -> int:
    """Today is still open, and a voided day is nobody's fault, so neither breaks a streak."""
    streak, day = 0, today
    while day in days.finished or day in days.voided or day == today:
        streak += day in days.finished
        day -= 1
    return streak
