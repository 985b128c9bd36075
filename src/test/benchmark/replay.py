"""A local server that replays a real API server's protobuf, with the names changed, at any scale."""

import http.server
import json
import queue
import re
import ssl
import threading
import time
import types
from datetime import datetime
from urllib.parse import parse_qs, urlsplit

import live
import load

PAGE = 500
PODS_PER_NODE = 30
# Each is replaced by a value of the same length, so no length prefix changes.
MARKS = {"app": b"qqqqqq", "pod": b"wwwwwww", "node": b"jjjjj", "version": b"kkkkkkkkkk"}
# The marks make every message differ, as ports and sandbox ids do.
PULL_ERROR = ('failed to pull and unpack image "registry.example/team/app:1.4.2": failed to resolve reference: failed to do request: Head '
              '"https://registry.example/v2/team/app/manifests/1.4.2": read tcp 10.0.3.7:kkkkkkkkkk->10.9.0.1:443: read: connection reset by peer')
SANDBOX_ERROR = ('Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "wwwwwwwkkkkkkkkkk": '
                 'plugin type="multus" failed (add): StdinData:[' + "123 34 98 105 110 " * 130)[:2400]
# The pods of one workload share it.
NO_ROOM = ("0/500 nodes are available: qqqqqq Insufficient cpu, "
           + ", ".join(f"{3 + n % 9} node(s) had untolerated taint {{example.com/pool-{n}: reserved}}" for n in range(25))
           + ". preemption: 0/500 nodes are available: 500 Preemption is not helpful for scheduling.")
EVICTION = "The node was low on resource: memory. Threshold quantity: 100Mi, available: wwwwwwwKi. "


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    return varint(number << 3 | 2) + varint(len(value)) + value


def split_field(data):
    """The value of the first field, which must be length-delimited, and what follows it."""
    at = length = 0
    while True:
        length |= (data[1 + at] & 127) << 7 * at
        at += 1
        if data[at] < 128:
            return data[1 + at:1 + at + length], data[1 + at + length:]


def enveloped(message):
    return b"k8s\0" + field(2, message)


def frame(kind, message):
    event = field(1, kind) + field(2, field(1, enveloped(message)))
    return len(event).to_bytes(4, "big") + event


class Template:
    """An object as the real server encodes it."""

    def __init__(self, cluster, path):
        body, _ = split_field(split_field(cluster.request(path).read()[4:])[1])
        metadata, rest = split_field(body)
        text = (field(1, metadata + field(6, MARKS["version"])) + rest).replace(b"%", b"%%")
        text = re.sub(rb"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", b"%(pod)s0-0000-4000-8000-0000000%(node)s", text)
        for name, mark in MARKS.items():
            text = text.replace(mark, b"%%(%s)s" % name.encode())
        self._text = text

    def fill(self, pod, node, version):
        return self._text % {b"app": b"%06d" % (pod // load.PODS_PER_WORKLOAD), b"pod": b"%07d" % pod, b"node": b"%05d" % node, b"version": b"%010d" % version}


def capture(cluster):
    """Takes a pod, its Event and a node through their states on the real server."""
    api, now = cluster.api, load.timestamp()
    pod = load.Pod(0)
    pod.app, pod.namespace, pod.collection = "service-qqqqqq", "default", "/api/v1/namespaces/default/pods"
    pod.replica_set = f"{pod.app}-{pod.template_hash}"
    pod.name = f"{pod.replica_set}-wwwwwww"
    path, node, made = f"{pod.collection}/{pod.name}", "/api/v1/nodes/node-jjjjj", types.SimpleNamespace()

    def reported(object_path, status):
        api.patch(f"{object_path}/status?fieldManager=kubelet", {"status": status})
        return Template(cluster, object_path)

    def create(node_name):
        api.create(f"{pod.collection}?fieldManager=kube-controller-manager", pod.manifest(node_name))

    def remove(grace_seconds):
        cluster.request(f"{path}?gracePeriodSeconds={grace_seconds}", "DELETE").read()

    create("")
    refusal = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": NO_ROOM, "lastTransitionTime": now}
    made.unschedulable = reported(path, {"conditions": [refusal]})
    remove(0)

    create("node-jjjjj")
    killed = {"terminated": {"exitCode": 137, "reason": "Error", "startedAt": now, "finishedAt": now}}
    ended = [{**pod.container_status(name, now), "ready": False, "started": False, "state": killed} for name in load.CONTAINERS]
    made.evicted = reported(path, {"phase": "Failed", "reason": "Evicted", "message": EVICTION, "containerStatuses": ended})
    remove(0)

    create("node-jjjjj")
    made.pending = Template(cluster, path)
    waiting = {"reason": "ImagePullBackOff", "message": f"Back-off pulling image: ErrImagePull: {PULL_ERROR}"}
    statuses = [{**pod.container_status(name, now), "ready": False, "started": False, "state": {"waiting": waiting}} for name in load.CONTAINERS]
    made.failing = reported(path, {"containerStatuses": statuses})
    made.running = reported(path, pod.status(now))
    made.succeeded = reported(path, {"phase": "Succeeded"})
    made.regressed = reported(path, {"phase": "Pending"})
    reported(path, {"phase": "Running"})
    remove(1)
    made.terminating = Template(cluster, path)
    made.deleted_at = datetime.fromisoformat(json.load(cluster.request(path, accept="application/json"))["metadata"]["deletionTimestamp"]).timestamp()

    def reported_event(name, **fields):
        event = {**live.event(pod, 0, "00000000-0000-4000-8000-000000000000"), **fields}
        event["metadata"]["name"] += name
        api.create("/api/v1/namespaces/default/events", event)
        return Template(cluster, f"/api/v1/namespaces/default/events/{event['metadata']['name']}")

    made.event = reported_event("")
    made.pull_failed = reported_event(".pull", reason="Failed", message=f"Failed to pull image: {PULL_ERROR}")
    made.sandbox_failed = reported_event(".kkkkkkkkkk", reason="FailedCreatePodSandBox", message=SANDBOX_ERROR)

    labels = {"kubernetes.io/hostname": "node-jjjjj", **{f"example.com/label-{n}": f"value-{n}" for n in range(15)}}
    api.create("/api/v1/nodes", {"metadata": {"name": "node-jjjjj", "labels": labels}})
    images = [{"names": [f"registry.example/image-{n}@sha256:{load.digest(n)}", f"registry.example/image-{n}:1.0"]} for n in range(50)]
    made.ready = reported(node, {"images": images, "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": now}]})
    made.lost = reported(node, {"conditions": [{"type": "Ready", "status": "Unknown", "lastTransitionTime": now}]})
    return made


class Replay(http.server.ThreadingHTTPServer):
    """A cluster of running pods, each with one Event. Watches carry whatever is sent."""

    def __init__(self, cluster, templates, pods):
        super().__init__(("127.0.0.1", 0), Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(cluster.directory / "pki/api.crt", cluster.directory / "pki/api.key")
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.nodes, self.version = pods // PODS_PER_NODE, 1
        # For each resource, how many objects it has and what makes the nth.
        self.lists = {"pods": (pods, self.each(templates.running)), "events": (pods, self.each(templates.event)),
                      "nodes": (self.nodes, self.each(templates.ready))}
        self.watches = {resource: queue.Queue(64) for resource in self.lists}
        self.kubeconfig = cluster.directory / "replay.kubeconfig"
        self.kubeconfig.write_text(re.sub(r"127.0.0.1:\d+", f"127.0.0.1:{self.server_port}", cluster.kubeconfig.read_text()))
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def each(self, template, per_pod=1):
        """The version tells the objects of one pod apart."""
        return lambda n: template.fill(n // per_pod, n // per_pod % self.nodes, n % per_pod + 1)

    def send(self, resource, changes):
        """Sends (type, template, number) triples together."""
        frames = []
        for kind, template, number in changes:
            self.version += 1
            frames.append(frame(kind, template.fill(number, number % self.nodes, self.version)))
        self.watches[resource].put(b"".join(frames))

    def expire(self, resource):
        self.watches[resource].put(frame(b"ERROR", field(3, b"too old") + varint(6 << 3) + varint(410)))
        self.watches[resource].put(b"")

    def handle_error(self, *_):
        """A client that is killed leaves its streams broken."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        query, resource = parse_qs(url.query), url.path.rsplit("/", 1)[1]
        if resource in ("nodereports", "imagecaches", "podstall-ledger"):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "application/vnd.kubernetes.protobuf")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        if "watch" in query:
            self.watch(self.server.watches.get(resource, queue.Queue()), int(query["timeoutSeconds"][0]))
        else:
            self.page(*self.server.lists.get(None if "metadata.name" in url.query else resource, (0, None)), int(query.get("continue", [0])[0]))
        self.chunk(b"")

    def page(self, count, make, first):
        end = min(count, first + PAGE)
        metadata = field(2, b"%010d" % self.server.version) + field(3, b"%d" % end if end < count else b"")
        items = (field(2, make(number)) for number in range(first, end))
        self.chunk(enveloped(field(1, metadata) + b"".join(items)))

    def watch(self, frames, seconds):
        deadline = time.monotonic() + seconds
        try:
            while (left := deadline - time.monotonic()) > 0 and (data := frames.get(timeout=left)):
                self.chunk(data)
        except queue.Empty:
            pass

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass
