"""The only way to obtain a protected object. What a person may not see does not exist for them: both raise Http404."""
