"""The one synchronous core."""

from jiyi.operations.backups import BackupOperations
from jiyi.operations.bridge import BridgeOperations
from jiyi.operations.conversation import ConversationOperations
from jiyi.operations.exchange import ExchangeOperations
from jiyi.operations.feed import FeedOperations
from jiyi.operations.forgetting import ForgettingOperations
from jiyi.operations.hosts import HostOperations
from jiyi.operations.migration import MigrationOperations
from jiyi.operations.overview import OverviewOperations
from jiyi.operations.person import PersonOperations
from jiyi.operations.quiz import QuizOperations
from jiyi.operations.records import RecordOperations
from jiyi.operations.reflection import ReflectionOperations
from jiyi.operations.review import ReviewOperations
from jiyi.operations.series import SeriesOperations
from jiyi.operations.upkeep import UpkeepOperations
from jiyi.operations.workspaces import WorkspaceOperations


class Memory(
    ConversationOperations,
    RecordOperations,
    PersonOperations,
    ReviewOperations,
    ForgettingOperations,
    SeriesOperations,
    WorkspaceOperations,
    ExchangeOperations,
    BackupOperations,
    BridgeOperations,
    QuizOperations,
    FeedOperations,
    ReflectionOperations,
    MigrationOperations,
    OverviewOperations,
    HostOperations,
    UpkeepOperations,
):
    """Long-term memory in one data folder, which any number of threads and processes may share.

    with Memory() as memory:
        memory.turn("The demo is in room 5B", session="monday")
        print(memory.turn("Where is the demo?", session="tuesday").recall.text)
    """
