"""The profile: what holds about the user, given once at the start of a conversation."""

from jiyi.context.profile.assembly import Wish, profile_for
from jiyi.context.profile.levels import Profile
from jiyi.context.profile.persona import persona_block

__all__ = ["Profile", "Wish", "persona_block", "profile_for"]
