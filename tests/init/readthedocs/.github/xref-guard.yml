waiver-label: broken-refs-ok
