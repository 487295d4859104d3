"""Telling people of a failure, through Airflow's own notifier."""

from airflow.sdk import Context


def email_failure(recipients: tuple[str, ...], context: Context) -> None:
    from airflow.providers.smtp.notifications.smtp import SmtpNotifier

    # The reason can quote a dump, so it is a value in the template and never a part of it.
    SmtpNotifier(
        to=list(recipients),
        subject="{{ ti.dag_id }} failed at {{ ti.task_id }}",
        html_content=(
            '<pre style="white-space: pre-wrap">'
            '{{ (exception | default("The task was lost.", true)) | e }}</pre>'
            '<p><a href="{{ ti.log_url | e }}">The log</a></p>'
        ),
    )(context)
