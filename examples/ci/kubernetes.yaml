# The secret "agents" holds the API keys and REPO_URL (a URL with a token that may push).
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: cao
          image: agents:latest
          envFrom:
            - secretRef: { name: agents }
          env:
            - { name: CAO_PROVIDER, value: claude_code }
          command: [sh, -ec]
          args:
            # Kubernetes counts from 0, and --shard from 1.
            - |
              git clone --depth 1 "$REPO_URL" work
              cd work
              shard=$(expr "$JOB_COMPLETION_INDEX" + 1)
              sh ci/migrate.sh "$shard/3"
