# Labels each node by its OpenCL devices, through Node Feature Discovery's local source.
# Build the image yourself: clreport's package, plus the driver that your workloads use.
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
      tolerations:
        - {operator: Exists, effect: NoSchedule}
      containers:
        - name: clreport
          image: clreport:0.2.0
          command: [sh, -c]
          args:
            - while :; do clreport export -f nfd -o "$FEATURES/opencl"; sleep 3600; done
          env:
            - {name: FEATURES, value: /features.d}
            # For NVIDIA's container runtime: see every GPU, and reserve none.
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: compute}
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
