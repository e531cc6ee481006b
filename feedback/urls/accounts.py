from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from feedback.views import signing_in

urlpatterns = [
    path("welcome/<str:token>/", signing_in.create_first_administrator, name="first_administrator"),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
]
