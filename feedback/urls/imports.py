from django.urls import path

from feedback.views import library

urlpatterns = [
    path("practise/", library.library, name="library"),
]
