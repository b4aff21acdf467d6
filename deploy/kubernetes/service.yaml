apiVersion: v1
kind: Service
metadata:
  name: riskblend
spec:
  selector: { app.kubernetes.io/name: riskblend }
  ports:
    - { name: http, port: 80, targetPort: http }
