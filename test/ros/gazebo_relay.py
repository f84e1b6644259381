"""Gazebo's topics as lines of JSON. It runs in the Python that has Gazebo's bindings.

Each argument is TOPIC@TYPE, to print. Each line read is a message to publish, or a request.
"""

import json
import sys
from importlib import import_module
from threading import Lock

from google.protobuf.json_format import MessageToDict, ParseDict
from gz.msgs.boolean_pb2 import Boolean
from gz.transport import Node, SubscribeOptions

node, publishers, printing = Node(), {}, Lock()


def kind_of(name):
    name = name.removeprefix("gz.msgs.")
    return getattr(import_module(f"gz.msgs.{name.lower()}_pb2"), name)


def listen(topic, kind):
    def show(message):
        values = MessageToDict(message, True, preserving_proto_field_name=True)
        with printing:
            print(json.dumps([topic, values]), flush=True)

    options = SubscribeOptions()
    if kind == "gz.msgs.Clock":
        options.msgs_per_sec = 50
    node.subscribe(kind_of(kind), topic, show, options)


for argument in sys.argv[1:]:
    listen(*argument.split("@"))
for line in sys.stdin:
    topic, name, values = json.loads(line)
    message = ParseDict(values, kind_of(name)())
    if topic.startswith("/world/"):
        # The reply never reaches a process that also subscribes, but the command runs.
        node.request(topic, message, type(message), Boolean, 200)
    else:
        if topic not in publishers:
            publishers[topic] = node.advertise(topic, type(message))
        publishers[topic].publish(message)
