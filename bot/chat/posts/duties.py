"""How each kind of thing that the bot owes is done, and how urgently."""

from bot.chat.posts.members import Members
from bot.chat.posts.moderation_log import ModerationLog
from bot.chat.posts.newsroom import Newsroom
from bot.chat.posts.nights import Nights
from bot.chat.posts.poster import Poster
from bot.chat.posts.roles import WeeklyRole
from bot.chat.posts.tiles import TileNews
from bot.chat.sending.channels import Channels
from bot.host.runtime.owed import Duty
from bot.host.runtime.scheduler import Priority
from bot.host.services import Services
from storage.model.owed import Topic


def take_on_duties(services: Services, channels: Channels) -> None:
    members = Members(channels, services.avatars, services.time.now)
    news, nights = Newsroom(services, members), Nights(services, channels)
    role, post = WeeklyRole(services, channels, members), Poster(services, channels).duty
    duties = {
        Topic.HELLO: post(news.hello, Priority.TIMELY),
        Topic.RACE: post(news.race, Priority.PEOPLE_WAIT),
        Topic.DAY: post(news.day),
        Topic.WEEK: post(news.period),
        Topic.MONTH: post(news.period),
        Topic.SEASON: post(news.period),
        Topic.SHARE: post(news.share, Priority.PEOPLE_WAIT, in_order=True),
        Topic.LOG: post(ModerationLog(services).entry, Priority.PEOPLE_WAIT, in_order=True),
        Topic.TILES: post(TileNews(services, channels).write, Priority.PEOPLE_WAIT, in_order=True),
        Topic.ROLE: Duty(role.pass_on, in_order=True),
        Topic.NIGHT_NOTICE: post(nights.notice, Priority.TIMELY),
        Topic.NIGHT: Duty(nights.open, Priority.PEOPLE_WAIT),
        Topic.NIGHT_EVENT: Duty(nights.update_event, in_order=True),
        Topic.NO_NIGHT: post(nights.no_night, Priority.TIMELY),
        Topic.NO_FINAL: post(nights.no_final, Priority.PEOPLE_WAIT),
    }
    for topic, duty in duties.items():
        services.owed.register(topic, duty)
    services.champion_role.register(role.roles_of)
