# The causes of start failures. docs/causes.md describes the form.
#
# The first entry that matches wins, so order matters: an error chain often holds the words of several
# causes, and the one listed first is the root. Patterns are RE2, ignore case, and match anywhere. They
# are phrases rather than words, because messages quote image, volume and pod names too.

# First, because the rest of the message is the driver's, and can sound like any other cause.

- cause: DevicePrepareFailed
  command: kubectl get pods -A -o wide --field-selector spec.nodeName={node}
  stage: [sandbox]
  patterns:
    - 'FailedPrepareDynamicResources|failed to prepare dynamic resources|NodePrepareResources'
  permanent: false
  blame: Node
  advice: >-
    The DRA driver cannot prepare the devices of the pod's resource claims. Check that its plugin runs on this node,
    and read its log. Pods that claim no device are not affected.

# Faults of the node, which can surface in any step's error.

- cause: OutOfMemory
  stage: [sandbox, container]
  patterns:
    - 'container init was OOM-killed|memory limit too low|minimum memory limit allowed|set memory limit \d+ too low'
  permanent: true
  blame: Workload
  sameOnEveryNode: true
  advice: >-
    Its memory limit is too low for the runtime even to start it. Raise the limit, and check its unit: 128m is a
    fraction of a byte, where 128Mi was meant.

- cause: CgroupExhausted
  stage: [sandbox, container]
  patterns:
    - '(mkdir|create|write to|write) .?/sys/fs/cgroup\S* (no space left on device|cannot allocate memory)'
    - 'cgroup.{0,200}(no space left on device|cannot allocate memory)'
    - 'mkdir .?/sys/fs/cgroup\S* resource temporarily unavailable'
  permanent: false
  blame: Node
  nodeIs: broken
  advice: >-
    The kernel cannot create another cgroup, whatever the message says about space. Compare num_cgroups in
    /proc/cgroups with the 65,535 limit. Leaked memory cgroups go only with a reboot: drain the node first.

- cause: Unknown
  stage: [volumes, sandbox, container]
  patterns:
    # The kernel says "no space" and "quota" of limits that have nothing to do with a disk.
    - '(inotify|session key|keyring|keyctl|watch).{0,80}(no space left on device|disk quota exceeded)'
    - '(bpf|seccomp|new namespace|unshare).{0,200}no space left on device'
    - '(flags[:=] ?\S+|to rootfs at "[^"]*"( caused)?:|failed to mount rootfs.{0,300}) no space left on device'

- cause: VolumeMountFailed
  stage: [volumes]
  patterns:
    - 'rpc error.*(no space left on device|disk quota exceeded)'
  permanent: false
  blame: Workload
  advice: >-
    The volume is attached, if it needs to be, but cannot be mounted. The message is the storage driver's: read the
    log of its node plugin on this node, and check that the node can reach the storage server.

- cause: NodeDiskFull
  command: kubectl describe node {node}
  stage: [volumes, sandbox, image, container]
  patterns:
    - 'no space left on device|not enough space on the disk|there is not enough space'
    - '(mkdir|write|open|symlink|link) /(var/lib|run|var/log)\S* disk quota exceeded'
    - 'thin pool has \d+ free (meta)?data blocks|database or disk is full'
  permanent: false
  blame: Node
  nodeIs: full
  advice: >-
    A file system of the node is out of space or inodes. Run df -h and df -i on the kubelet's and the runtime's
    directories and on /run, then remove unused images and logs or enlarge the disk.

# Volumes.

- cause: HostPathInvalid
  command: "{kubectl} get pod {pod} -o jsonpath='{.spec.volumes}'"
  stage: [volumes]
  patterns:
    - 'hostPath type check failed'
    - 'is an invalid volume type|invalid HostPath .{1,200} must not contain'
    # Of the types FileOrCreate and DirectoryOrCreate. The kubelet's own directories are elsewhere.
    - 'SetUp failed for volume "[^"]+" : (open|mkdir) /(bin|boot|etc|home|lib|lib64|mnt|opt|root|run|sbin|srv|sys|usr|data|var/(log|run))[^: ]*: read-only file system'
  permanent: true
  blame: Workload
  advice: >-
    The path on the node is missing, or is not of the type that the hostPath volume declares. Correct the volume's
    path or type (a runtime socket is of type Socket, not File), or create the path on the node.

- cause: ConfigMissing
  command: "{kubectl} get configmaps,secrets"
  stage: [volumes, container]
  patterns:
    - '\b(secrets?|configmaps?) "?[a-z0-9./-]+"? not found'
    - 'couldn.?t find key .+ in (secret|configmap)'
    - 'references non-existent (secret|config) key'
  permanent: false
  blame: Workload
  sameOnEveryNode: true
  advice: >-
    Create the Secret or ConfigMap, or the key, in the pod's namespace, or correct the reference. The pod then starts
    by itself.

- cause: VolumeMultiAttach
  command: kubectl get volumeattachments
  stage: [volumes]
  patterns:
    - 'multi-attach error'
    - 'already exclusively attached to one node|volume is already used by (\d+ )?pod'
  permanent: false
  blame: Workload
  sameOnEveryNode: true
  advice: >-
    The volume is still attached to another node. Find the pod or VolumeAttachment that holds it; a Deployment with a
    ReadWriteOnce claim needs the Recreate strategy. Do not force a detach while the other node may still write.

- cause: CsiDriverMissing
  command: kubectl get pods -A -o wide --field-selector spec.nodeName={node}
  stage: [volumes]
  patterns:
    - 'not found in the list of registered CSI drivers'
    - 'CSINode .+ does not contain driver|csinodes?(\.storage\.k8s\.io)? ".+" not found'
    - 'csidrivers?(\.storage\.k8s\.io)? ".+" not found'
    - 'dial unix \S*/plugins/\S+ connect: (no such file or directory|connection refused)'
  permanent: false
  blame: Node
  advice: >-
    The CSI driver is not registered on this node. Check that its node DaemonSet has a running pod here, that it
    tolerates the node's taints, and that it uses this kubelet's root directory.

- cause: VolumeAttachFailed
  command: kubectl get volumeattachments
  stage: [volumes]
  generic: true
  patterns:
    - 'AttachVolume\.\w+ failed|failed to attach volume|WaitForAttach failed|VerifyControllerAttachedVolume failed'
    - '^FailedAttachVolume: '
  permanent: false
  blame: Workload
  advice: >-
    The volume cannot be attached to the node. Read its VolumeAttachment's attachError and the log of the driver's
    controller. Common reasons are a zone that differs, the node's disk limit and missing cloud permissions.

- cause: VolumeMountFailed
  stage: [volumes]
  generic: true
  patterns:
    - '(MountVolume|MapVolume)\.\w+ failed|mount failed|unable to (attach or )?mount volumes'
    - 'unmounted volumes=|SmbGlobalMapping failed|mounting command: '
    - '^Failed(Mount|MapVolume|MountOnFilesystemMismatch): '

# Images.

- cause: ImageNameInvalid
  stage: [image]
  patterns:
    - 'InvalidImageName|invalid reference format|couldn.?t parse image (name|reference)'
    - 'failed to apply default image tag|repository name.{0,80} must be lowercase|invalid checksum digest'
    - 'failed to parse image reference|is not a valid repository/tag|invalid repository name'
    - 'short[- ]name.{0,200}(did not resolve to an alias|ambiguous list|resolution enforced)'
  permanent: true
  blame: Image
  sameOnEveryNode: true
  advice: >-
    The image reference cannot be parsed or resolved. Look for an unexpanded variable, a capital letter, a URL scheme
    or an empty tag, and name the registry in full.

- cause: ImageNeverPull
  stage: [image]
  patterns:
    - 'ErrImageNeverPull|is not present with pull policy of Never'
  permanent: true
  blame: Image
  advice: >-
    The image is not on the node and imagePullPolicy is Never. Load it into the node's runtime under exactly this
    name, or change the policy.

- cause: ImagePlatformMismatch
  stage: [sandbox, image, container]
  patterns:
    - 'no match for platform|no matching manifest for|no image found in (manifest list|image index) for'
    - 'image operating system .{1,20} cannot be used on this platform|cannot load (linux|windows) image on'
    - 'does not match the (host operating system|specified platform|expected platform|detected host platform)'
    - 'does not provide (the specified|any) platform|based image is incompatible with a \S+ host'
    - 'exec format error'
  permanent: true
  blame: Image
  sameOnEveryNode: true
  advice: >-
    The image has no build for this node's architecture or operating system. Publish a multi-platform image, or keep
    the pod off such nodes with a nodeSelector on kubernetes.io/arch or kubernetes.io/os.

- cause: ImageRateLimited
  stage: [image]
  patterns:
    - '[^/]toomanyrequests|too many requests|pull rate limit|rate limit exceeded|rate exceeded|data limit exceeded'
    - 'pull QPS exceeded|status( code)?:? 429\b|ThrottlingException|quota exceeded for quota metric'
    - 'egress is over the account limit|operations per minute'
  permanent: false
  blame: Image
  fromRegistry: true
  sameOnEveryNode: true
  advice: >-
    Pulls are being throttled. Authenticate to the registry or pull through a mirror; "pull QPS exceeded" is the
    kubelet's own registryPullQPS. Deleting the pod only adds requests.

- cause: RegistryTlsFailed
  stage: [image]
  patterns:
    - 'x509: |tls: failed to verify certificate|certificate signed by unknown authority'
    - 'server gave HTTP response to HTTPS client|does not look like a TLS handshake|tls: oversized record'
    - 'remote error: tls: |tls: (handshake failure|bad certificate|protocol version|server selected unsupported)'
    - 'plain HTTP request was sent to HTTPS port|sent an HTTP request to an HTTPS server'
  permanent: true
  blame: Image
  fromRegistry: true
  advice: >-
    The node's runtime does not trust the registry's certificate, or the two disagree about HTTPS. Give the runtime
    the registry's CA (certs.d), and check the certificate's names and dates and the node's clock.

- cause: ImageCorrupt
  stage: [sandbox, image, container]
  patterns:
    - 'unexpected commit (digest|size)|layer verification failed|digest did not match|wrong diff id'
    - 'content digest sha256:\w+:? not found|blob sha256:\w+ expected at|blob not found|unknown blob|blob unknown'
    - 'archive/tar: invalid tar header|gzip: invalid (header|checksum)|flate: corrupt input|crc32 mismatch|magic number mismatch'
    - 'image not known|layer not known|layer does not exist|parent snapshot \S+ does not exist|failed to stat parent|missing parent .{1,200} bucket'
    - 'mismatched image rootfs and manifest layers|layers from manifest don.t match|invalid rootfs in image configuration'
    - 'failed size validation|image config verification failed|manifest verification failed|does not match expected digest'
    - '(failed to extract layer|error processing tar file|failed to register layer).{0,200}unexpected EOF'
    - '(readlink|lstat|open) \S+/overlay2?/\S+ (invalid argument|no such file or directory)$'
  permanent: false
  blame: Image
  advice: >-
    A layer is damaged or missing. If only this node fails, remove the image there with crictl rmi so that it is
    pulled afresh. If all do, push the image again and check any proxy or mirror on the way.

- cause: ImageNotFound
  stage: [image]
  patterns:
    - 'manifest unknown|manifest for \S+ not found|name unknown|MANIFEST_UNKNOWN|NAME_UNKNOWN'
    - 'tag \S+ (not found|was deleted or has expired)|requested image not found|manifest tagged by \S+ is not found'
    - '(artifact|repository|project) \S+ not found(?:$|[^:]|: not found)|repository (name )?not known to registry'
    - 'does not exist in the registry|the named manifest is not known'
  permanent: true
  blame: Image
  sameOnEveryNode: true
  advice: >-
    The registry has no such repository, tag or digest. Correct the reference or push the image; nodes that cached it
    earlier can hide that it was deleted.

- cause: ImageUnauthorized
  stage: [image]
  patterns:
    - '\b(401 unauthorized|403 forbidden)|(unauthorized|denied|forbidden): |: (unauthorized|denied|forbidden)("|$)'
    - 'pull access denied|no basic auth credentials|authentication required|insufficient_scope|authorization failed'
    - 'access to the requested resource is not authorized|incorrect username or password|invalid username/password'
    - 'authorization token has expired|status( code)?[a-z ]{0,30}:? 40[13]\b|HTTP 40[13] response|does not exist or no pull access'
    - 'is not authorized to perform|unauthenticated request|permission "\S+" denied|not have permission'
  permanent: true
  blame: Image
  fromRegistry: true
  advice: >-
    The registry refused the pull. Check the pod's imagePullSecrets and the node's own credentials. Check the name as
    well: many registries give this answer for a repository that does not exist.

- cause: RuntimeUnresponsive
  stage: [image]
  patterns:
    - 'dial unix \S+ connect: |cannot connect to the docker daemon|transport is closing|error reading from server: (EOF|read unix )'
  permanent: false
  blame: Node
  nodeIs: broken
  advice: >-
    The container runtime does not answer the kubelet in time. On the node, try crictl ps, read the runtime's log, and
    look for a saturated disk or processes in state D. Cordon the node while you do.

- cause: RegistryUnreachable
  stage: [image]
  patterns:
    - 'dial (tcp|udp)|proxyconnect|no such host|server misbehaving|failure in name resolution|lookup \S+ on '
    - 'connection (refused|reset by peer|timed out)|i/o timeout|no route to host|network is unreachable'
    - 'TLS handshake timeout|Client\.Timeout exceeded|request canceled while waiting|timeout awaiting response headers'
    - '\b(500 internal server error|502 bad gateway|503 service (temporarily )?unavailable|504 gateway time-?out)'
    - '(status( code)?|registry):? 5\d\d\b|: (service unavailable|bad gateway|gateway time-?out)|RegistryUnavailable'
    - '(failed to do request|(get|head) "?https?://\S+).{0,300}(EOF|context deadline exceeded)'
    - 'stream error: stream ID|http2: (server sent GOAWAY|client connection lost)|proxy authentication required'
  permanent: false
  blame: Image
  fromRegistry: true
  advice: >-
    The node gets no proper answer from the registry. From the node itself, check DNS, the route, the runtime's proxy
    settings and the firewall, then the registry's own health.

- cause: ImageNotFound
  stage: [image]
  patterns:
    # Last, because almost every other pull error can end in these words.
    - '(resolve (reference|image)|no available registry endpoint).*: not found'
    - 'error: image \S+ not found|\b404 (not found|page not found)|status( code)?[a-z ]{0,30}:? 404\b|HTTP 404 response'

- cause: RegistryUnreachable
  stage: [image]
  generic: true
  patterns:
    # containerd's words for a request that got no answer, for a message that was cut before the reason.
    - 'failed to do request'

# Sandboxes.

- cause: RuntimeHandlerMissing
  stage: [sandbox, container]
  patterns:
    - 'no runtime for ".*" is configured|failed to find runtime handler|RuntimeHandler ".*" not supported'
    - 'runtime ".*" binary not installed|failed to resolve runtime path|unknown (or invalid )?runtime (specified|name)'
    - 'runtimeclass(es)?(\.node\.k8s\.io)? ".*" not found'
    - '(exec: "|fork/exec )(\S*/)?(runc|docker-runc|crun|runsc|kata-runtime|nvidia-container-runtime|containerd-shim[\w.-]*)"?: (executable file not found|no such file)'
  permanent: false
  blame: Workload
  advice: >-
    The node's runtime has no handler for the pod's RuntimeClass. Install and configure it there, or give the
    RuntimeClass a scheduling.nodeSelector that matches only nodes that have it.

- cause: AddressesExhausted
  command: kubectl describe node {node}
  stage: [sandbox]
  patterns:
    - 'no (more )?(ip |ipv4 |ipv6 )?addresses (are )?available|no (available|free) (ip|ipv4|ipv6|addresses)|no ips? (currently )?available'
    - 'failed to assign an IP address to container|InsufficientFreeAddresses|InsufficientCidrBlocks|SubnetIsFull'
    - 'range is full|could not allocate IP in range|all (pod )?CIDR ranges are exhausted|(ip|address) pool.{0,40}(exhausted|is empty|is full)'
    - 'assigned 0 out of \d+ requested|failed to request \d+ IPv[46] addresses|IPAM allocated only 0|no more free affine blocks'
    - 'not enough IPs available|NoAvailableAddress|all IP addresses used out|IPs? (are|is) exhausted'
  permanent: false
  blame: Node
  nodeIs: full
  advice: >-
    The network plugin has no address left for this node. Compare its allocations with the pods that run here: release
    leaked ones, or widen the node's range or the subnet.

- cause: NetworkPluginFailed
  command: kubectl get pods -A -o wide --field-selector spec.nodeName={node}
  stage: [sandbox]
  generic: true
  patterns:
    - 'failed to (set ?up|create|destroy|get) (pod )?network|failed to set up (sandbox container \S+ network|pod \S+ network)'
    - 'NetworkPlugin|network plugin|plugin type=|\bcni (plugin|config|request|network)|SetupNetwork|netplugin|network is not ready'
    - 'failed to find network info for sandbox|error adding network|error adding (pod|container) .{0,200}network|failed to find plugin'
  permanent: false
  blame: Node
  advice: >-
    The network plugin cannot connect the pod. Read the log of its agent on this node, and check /etc/cni/net.d and
    the plugin's credentials. Restarting that agent often clears it.

# Containers.

- cause: RunAsNonRootViolated
  stage: [container]
  patterns:
    - 'has runAsNonRoot and image|runAsUser(name \(\S+\))? .{0,40}breaks non-root policy|cannot verify user is non-root'
    - 'VerifyNonRootError|would be regarded as root user'
  permanent: true
  blame: Workload
  sameOnEveryNode: true
  advice: >-
    The pod demands a non-root user, but the image runs as root or names its user rather than numbering it. Set
    securityContext.runAsUser to a non-zero number, or give the image a numeric USER.

- cause: ImageUserMissing
  stage: [sandbox, container]
  patterns:
    - 'no users found|no groups found|unable to find (user|group)|no matching entries in (passwd|group) file'
    - 'open(at)? \S*etc/(passwd|group): no such file or directory'
    - 'error determining run uid|unknown user|no such user|(user|group) \S+ (not found|does not exist)'
    - 'the user name or password is incorrect'
  permanent: true
  blame: Image
  advice: >-
    The image's USER is not in its /etc/passwd. Add the user, make USER numeric, or set runAsUser. If the same image
    runs on other nodes, this node's copy is damaged: remove it with crictl rmi.

- cause: RuntimeCreateFailed
  stage: [container]
  patterns:
    # A hook, a mount or a helper that the runtime needs is not the container's command.
    - 'error running (\w+ )?hook|running prestart hook|error executing hook|apparmor_parser|nvidia-container-cli'
  permanent: false
  blame: Workload
  advice: >-
    The OCI runtime refused to create the container, and the end of the message says at which step. Check the mount,
    device, limit or security setting that it names; if every pod on the node fails, check the runtime and the kernel.

- cause: HostPathInvalid
  stage: [container]
  patterns:
    # A hostPath with no type is not checked until the runtime tries to create it.
    - 'failed to generate spec: failed to (mkdir|stat) "|error while creating mount source path|failed to mkdir /\S+ mkdir '

- cause: VolumeMountFailed
  stage: [container]
  patterns:
    - 'failed to (prepare|create) subPath (directory )?for volumeMount|cannot find volume ".+" to mount into container'

- cause: CommandNotFound
  stage: [container]
  patterns:
    - 'executable file (\S+ )?not found'
    - 'exec: ".*": (stat .*: (no such file or directory|not a directory)|no such file or directory|is a directory)'
    - 'exec (user process caused:? "?|/\S+: )no such file or directory|container command .*not found or does not exist'
    - 'no command specified|CreateProcess.{0,200}the system cannot find the (file|path) specified'
  permanent: true
  blame: Workload
  advice: >-
    The container's command is not in the image. Check command and args against the image's files and PATH: each
    argument needs an element of its own, a slim image may have no shell, and a volume may hide the file.

- cause: SandboxLost
  stage: [sandbox, container]
  patterns:
    - 'cannot join (network|ipc) of a non.running container|sandbox container .{1,100} is not running'
    - 'failed to get sandbox container task'
    - 'namespace path: lstat /proc/\d+/ns/\w+: no such file'
  permanent: false
  blame: Node
  advice: >-
    The pod's sandbox dies as soon as it is made. On the node, look for the OOM killer in dmesg, as when a memory limit
    is given in m for Mi, and check that the kubelet and the runtime use the same cgroup driver.

- cause: RuntimeStorageFailed
  stage: [sandbox, image, container]
  patterns:
    - 'taking runtime copy of volume|error creating (overlay|aufs|btrfs|zfs) mount|error creating read-write layer'
    - 'failed to (create|prepare|commit|rename) (\w+ ){0,2}snapshot|snapshot \S+ already exists|failed to mount rootfs'
    - 'failed to mount \S*(containerd|tmpmounts)|devmapper: |failed to create rootfs|mounting container \S+ storage'
    - '/var/lib/(containerd|docker|containers)\S* (input/output error|read-only file system|structure needs cleaning)'
  permanent: false
  blame: Node
  nodeIs: broken
  advice: >-
    The runtime cannot prepare the container's files. On the node, look for disk errors in dmesg, and check the file
    system under the runtime's directory. If only one image fails, remove it with crictl rmi.

- cause: ContainerNameReserved
  stage: [sandbox, container]
  generic: true
  patterns:
    - 'failed to reserve (container|sandbox) name|name is reserved|is reserved for|error reserving (ctr|pod) name'
    - 'is already in use by|that name is already in use|name is already in use'
  permanent: false
  blame: Node
  nodeIs: broken
  advice: >-
    An earlier attempt timed out and the runtime still holds its name, usually because the disk is saturated. Check
    the node's disk latency. If the load has passed, replace the pod or restart the runtime.

- cause: RuntimeUnresponsive
  stage: [sandbox, container]
  generic: true
  patterns:
    - 'context deadline exceeded|code = DeadlineExceeded|operation timeout|stream terminated by RST_STREAM'
    - 'code = Unavailable|transport is closing|the connection is unavailable|ttrpc: closed|error reading from server: (EOF|read unix )'
    - 'cannot connect to the docker daemon|dial unix \S+ connect: |container runtime is down|PLEG is not healthy'
    - 'kubelet may be retrying requests that are timing out|did not start before the specified timeout'

- cause: RuntimeCreateFailed
  stage: [sandbox, container]
  generic: true
  patterns:
    - 'OCI runtime (create|start)? ?(failed|error)|runc (create|run) failed|container create failed'
    - 'failed to create (containerd task|shim)|failed to start (containerd task|shim)'

- cause: SandboxLost
  stage: [sandbox]
  generic: true
  patterns:
    - 'pod sandbox changed'
