# Labels each node by its OpenCL devices, through Node Feature Discovery's local source.
# Build the image yourself: clreport's package, plus the driver that your workloads use.
# NVIDIA's runtime brings the driver's library but does not register it, so the image needs:
#   RUN mkdir -p /etc/OpenCL/vendors && echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: clreport
spec:
  selector:
    matchLabels: {app: clreport}
  template:
    metadata:
      labels: {app: clreport}
    spec:
      automountServiceAccountToken: false
      # From GPU Operator 25.10 on, a pod that reserves no GPU sees none without this class, and
      # only nodes with an NVIDIA GPU can run it. For other vendors' nodes, leave out both lines.
      runtimeClassName: nvidia
      nodeSelector: {nvidia.com/gpu.present: "true"}
      tolerations:
        - {operator: Exists, effect: NoSchedule}
      containers:
        - name: clreport
          image: clreport:0.3.0
          command: [sh, -c]
          args:
            # The labels outlast two missed rounds, and then expire.
            - |
              while :; do
                clreport export -f nfd --max-age 35m -o "$FEATURES/opencl"
                sleep 600
              done
          env:
            - {name: FEATURES, value: /features.d}
            # For NVIDIA's container runtime: see every GPU, and reserve none.
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: "compute,utility"}
          securityContext:
            privileged: true # to open /dev/dri and /dev/kfd without reserving a device
          resources:
            requests: {cpu: 10m, memory: 128Mi}
          volumeMounts:
            - {name: features, mountPath: /features.d}
      volumes:
        - name: features
          hostPath:
            path: /etc/kubernetes/node-feature-discovery/features.d
            type: DirectoryOrCreate
