-- A stand-in for Guandata's metadata database. The table names and time columns are Guandata's;
-- all other columns, the keys and the indexes are invented.

CREATE TABLE domain (
    dom_id VARCHAR(32) NOT NULL PRIMARY KEY, name VARCHAR(100) NOT NULL,
    ctime DATETIME, utime DATETIME);
CREATE TABLE user (
    u_id CHAR(24) NOT NULL PRIMARY KEY, dom_id VARCHAR(32) NOT NULL, login_id VARCHAR(64) NOT NULL,
    name VARCHAR(100) NOT NULL, email VARCHAR(200), role_id CHAR(24), password_hash VARCHAR(100),
    is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE user_sso (
    u_id CHAR(24) NOT NULL, provider VARCHAR(32) NOT NULL, external_id VARCHAR(100) NOT NULL,
    access_token VARCHAR(200), ctime DATETIME, utime DATETIME, PRIMARY KEY (u_id, provider));
CREATE TABLE user_group (
    ug_id CHAR(24) NOT NULL PRIMARY KEY, dom_id VARCHAR(32) NOT NULL, name VARCHAR(100) NOT NULL,
    is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE user_group_rel (
    ug_id CHAR(24) NOT NULL, u_id CHAR(24) NOT NULL, utime DATETIME, PRIMARY KEY (ug_id, u_id));
CREATE TABLE role (
    role_id CHAR(24) NOT NULL PRIMARY KEY, name VARCHAR(100) NOT NULL, ctime DATETIME, utime DATETIME);
CREATE TABLE permission (
    perm_id CHAR(24) NOT NULL PRIMARY KEY, code VARCHAR(64) NOT NULL, name VARCHAR(100) NOT NULL, utime DATETIME);
CREATE TABLE role_permission_rel (
    role_id CHAR(24) NOT NULL, perm_id CHAR(24) NOT NULL, utime DATETIME, PRIMARY KEY (role_id, perm_id));
CREATE TABLE directory (
    dir_id CHAR(24) NOT NULL PRIMARY KEY, parent_id CHAR(24), name VARCHAR(100) NOT NULL,
    is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE data_source (
    ds_id CHAR(24) NOT NULL PRIMARY KEY, dir_id CHAR(24), name VARCHAR(200) NOT NULL, u_id CHAR(24),
    row_count BIGINT, is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE field (
    fd_id CHAR(24) NOT NULL PRIMARY KEY, ds_id CHAR(24) NOT NULL, name VARCHAR(200) NOT NULL, fd_type VARCHAR(16),
    is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE page (
    pg_id CHAR(24) NOT NULL PRIMARY KEY, dir_id CHAR(24), name VARCHAR(200) NOT NULL, u_id CHAR(24),
    definition TEXT, is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE card (
    cd_id CHAR(24) NOT NULL PRIMARY KEY, ds_id CHAR(24), name VARCHAR(200) NOT NULL, definition TEXT,
    u_id CHAR(24), modified_by CHAR(24), is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE page_card_rel (
    pg_id CHAR(24) NOT NULL, cd_id CHAR(24) NOT NULL, position INT, utime DATETIME, PRIMARY KEY (pg_id, cd_id));
CREATE TABLE data_flow (
    df_id CHAR(24) NOT NULL PRIMARY KEY, name VARCHAR(200) NOT NULL, output_ds_id CHAR(24), definition TEXT,
    u_id CHAR(24), is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
CREATE TABLE schedule (
    sc_id CHAR(24) NOT NULL PRIMARY KEY, pg_id CHAR(24), name VARCHAR(200) NOT NULL, cron VARCHAR(64),
    channel VARCHAR(16), u_id CHAR(24), is_del TINYINT NOT NULL DEFAULT 0, ctime DATETIME, utime DATETIME);
-- A subject is a USER or a GROUP. As at some real sites, there is no time column.
CREATE TABLE resource_role_rel (
    resource_type VARCHAR(16) NOT NULL, resource_id CHAR(24) NOT NULL,
    subject_type VARCHAR(8) NOT NULL, subject_id CHAR(24) NOT NULL, resource_role VARCHAR(16) NOT NULL,
    PRIMARY KEY (resource_id, subject_id));

CREATE TABLE task_status (
    task_id CHAR(36) NOT NULL PRIMARY KEY, task_type VARCHAR(32) NOT NULL, resource_id CHAR(24),
    resource_name VARCHAR(200), u_id CHAR(24), task_state VARCHAR(16) NOT NULL, message TEXT,
    submit_time DATETIME NOT NULL, running_time DATETIME, finished_time DATETIME, utime DATETIME);
CREATE INDEX task_status_submit_time ON task_status (submit_time);
CREATE INDEX task_status_running_time ON task_status (running_time);
CREATE INDEX task_status_finished_time ON task_status (finished_time);
CREATE INDEX task_status_utime ON task_status (utime);
CREATE TABLE resource_update_history (
    id INTEGER PRIMARY KEY AUTOINCREMENT, task_id CHAR(36), resource_id CHAR(24), state VARCHAR(16),
    submit_time DATETIME, begin_time DATETIME, end_time DATETIME);
CREATE TABLE offline_task_history (
    task_id CHAR(36) NOT NULL PRIMARY KEY, u_id CHAR(24), file_name VARCHAR(200), state VARCHAR(16),
    submit_time DATETIME);
CREATE TABLE data_flow_history (
    df_id CHAR(24) NOT NULL, version INT NOT NULL, definition TEXT, u_id CHAR(24), time DATETIME,
    PRIMARY KEY (df_id, version));
CREATE TABLE sync_account_history (
    id INTEGER PRIMARY KEY AUTOINCREMENT, provider VARCHAR(32), state VARCHAR(16), accounts INT,
    begin_time DATETIME, end_time DATETIME, utime DATETIME);
CREATE TABLE schedule_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT, sc_id CHAR(24), state VARCHAR(16), attempts INT,
    first_send_time DATETIME, last_send_time DATETIME, ctime DATETIME, utime DATETIME);
CREATE TABLE audit_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT, u_id CHAR(24), action VARCHAR(32), resource_type VARCHAR(16),
    resource_id CHAR(24), detail TEXT, ctime DATETIME);
CREATE TABLE baseline_send_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT, ds_id CHAR(24), message TEXT, ctime DATETIME, send_time DATETIME);
