"""One part for each view. All are used within `Service.serving`, and safe to share between threads."""

from researcher.resources import Resources
from researcher.service.desk.connections import Connections
from researcher.service.desk.conversations import Conversations
from researcher.service.desk.drawing import Easel
from researcher.service.desk.notes import Notes
from researcher.service.desk.reviews import Reviews
from researcher.service.desk.shelves import Shelves
from researcher.service.desk.uploading import Uploading
from researcher.service.desk.viewing import Viewer


class Desk:
    def __init__(self, resources: Resources) -> None:
        self.settings = resources.settings
        self.connections = Connections(resources)
        self.conversations = Conversations(resources)
        self.easel = Easel(resources)
        self.notes = Notes(resources)
        self.reviews = Reviews(resources)
        self.shelves = Shelves(resources)
        self.uploading = Uploading(resources)
        self.viewer = Viewer(resources)

    def close(self) -> None:
        self.easel.close()
