# The context is the folder bin of a release.
FROM scratch
COPY schedmetrics-yunikorn /
USER 65534
ENTRYPOINT ["/schedmetrics-yunikorn"]
