# The shop's credentials.
apiVersion: v1
kind: Secret
metadata:
    name: login
    labels:
        tier: free
stringData:
    # Rotated each year.
    password: hunter2
    answer: "yes"
    port: "5432"
    empty: ""
    certificate: |
        first line
        hunter2: ünïcode
---
apiVersion: example.com/v1
kind: Database
metadata:
    name: orders
spec:
    replicas: 3
    ratio: 0.25
    enabled: true
    nothing: null
    since: 2026-01-02T03:04:05Z
    users:
        # The first is the owner.
        - name: admin
          password: hunter2
        - name: reader
          roles:
            - select
            - 7
            - false
    options: {}
    hosts: []
