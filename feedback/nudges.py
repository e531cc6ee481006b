"""Tell open sockets that something changed. They reread the database, so a lost nudge only delays them."""

import logging
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)


def nudge(subject: UUID) -> None:
    """Wake the sockets that watch the object with this id, once the transaction commits."""
    layer = get_channel_layer()
    if layer is None:
        return

    def send() -> None:
        try:
            async_to_sync(layer.group_send)(subject.hex, {"type": "changed"})
        except Exception as error:
            logger.warning("Could not reach the channel layer (%s).", type(error).__name__)

    transaction.on_commit(send)
